add_library(sanwise_sdk INTERFACE)
add_library(Sanwise::sdk ALIAS sanwise_sdk)
target_include_directories(sanwise_sdk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(sanwise_sdk INTERFACE cxx_std_20)

# For plugins that include eigen.hpp.
find_package(Eigen3 3.4 REQUIRED NO_MODULE GLOBAL)
add_library(sanwise_eigen INTERFACE)
add_library(Sanwise::eigen ALIAS sanwise_eigen)
target_link_libraries(sanwise_eigen INTERFACE sanwise_sdk Eigen3::Eigen)

include(SanwisePlugin.cmake)

# What `sanwise plugins new` copies.
file(GLOB_RECURSE templates CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} templates/*)
file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/share/sanwise/templates)
foreach(file ${templates})
  configure_file(${file} ${PROJECT_BINARY_DIR}/share/sanwise/${file} COPYONLY)
endforeach()
