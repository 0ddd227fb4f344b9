cmake_minimum_required(VERSION 3.25)
project(@NAME@ LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
# Reading past the end of a vector or a text then stops the plugin, instead of giving nonsense.
add_compile_definitions(_GLIBCXX_ASSERTIONS)

# The hint is the Sanwise that wrote this project. -DCMAKE_PREFIX_PATH picks another.
find_package(Sanwise REQUIRED HINTS "@PREFIX@")
enable_testing()

