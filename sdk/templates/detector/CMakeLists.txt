sanwise_add_plugin(@NAME@ SOURCES plugin.cpp)

sanwise_add_test(contract ARGS plugins test $<TARGET_FILE:plugin_@NAME@>)
sanwise_add_test(finds-the-slowest-row
  ARGS diagnose metrics.csv --option @NAME@.limit=204 --format json
  EXPECT "\"detected\":true,\"rows\":1,[^}]*\"from\":22")
