# find_package(Sanwise) gives:
#
#   sanwise_add_plugin()  see SanwisePlugin.cmake
#   sanwise_add_test()    likewise
#   Sanwise::sdk          the headers, which every plugin gets
#   Sanwise::eigen        for a plugin that includes eigen.hpp; only that one needs Eigen
#   Sanwise::sanwise      the executable, for add_test()

find_package(Eigen3 3.4 QUIET NO_MODULE)
include(${CMAKE_CURRENT_LIST_DIR}/SanwiseTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/SanwisePlugin.cmake)
