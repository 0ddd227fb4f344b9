sanwise_add_plugin(@NAME@ SOURCES plugin.cpp)

sanwise_add_test(contract ARGS plugins test $<TARGET_FILE:plugin_@NAME@>)
sanwise_add_test(blames-the-latency
  ARGS diagnose metrics.csv --failure 21..26 --method @NAME@ --format json
  EXPECT "\"metrics\":[^}]*\"db/latency\"")
