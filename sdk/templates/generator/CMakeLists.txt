sanwise_add_plugin(@NAME@ SOURCES plugin.cpp)

sanwise_add_test(contract ARGS plugins test $<TARGET_FILE:plugin_@NAME@>)
sanwise_add_test(learns-the-bad-release ARGS learn reports.csv --generator @NAME@
  EXPECT "learned-avoid-9.1")
