cmake_minimum_required(VERSION 3.25)
project(SanwiseDellUnity VERSION 1.0 LANGUAGES CXX)

find_package(Sanwise REQUIRED)
find_package(simdjson REQUIRED)

sanwise_add_plugin(dell-unity
  SOURCES answers.cpp source.cpp FILES rules.toml LIBRARIES simdjson::simdjson)

enable_testing()
sanwise_add_test(contract ARGS plugins test $<TARGET_FILE:plugin_dell-unity> sample)
sanwise_add_test(sample ARGS check sample EXPECT "1 error, 2 warnings, 0 notes")
