sanwise_add_plugin(@NAME@ SOURCES plugin.cpp)

sanwise_add_test(contract ARGS plugins test $<TARGET_FILE:plugin_@NAME@>)
sanwise_add_test(finds-another-slow-row
  ARGS similar metrics.csv --at 26 --top 1 --method @NAME@ --format json
  EXPECT "\"time\":\"?2[1-5][\",]")
