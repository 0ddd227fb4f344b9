cmake_minimum_required(VERSION 3.25)
project(@NAME@ LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()

# The hint is the Sanwise that wrote this project. -DCMAKE_PREFIX_PATH picks another.
find_package(Sanwise REQUIRED HINTS "@PREFIX@")
enable_testing()

