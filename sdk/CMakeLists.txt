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
