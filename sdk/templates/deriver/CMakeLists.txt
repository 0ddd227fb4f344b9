sanwise_add_plugin(@NAME@ SOURCES plugin.cpp FILES rules.toml)

sanwise_add_test(contract ARGS plugins test $<TARGET_FILE:plugin_@NAME@> host.csv)
sanwise_add_test(finds-the-cluster ARGS check host.csv
  EXPECT "stands in north with the rest of orders")
