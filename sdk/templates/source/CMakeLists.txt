sanwise_add_plugin(@NAME@ SOURCES plugin.cpp FILES rules.toml)

sanwise_add_test(contract ARGS plugins test $<TARGET_FILE:plugin_@NAME@> sample.txt)
sanwise_add_test(finds-the-flat-battery
  ARGS check sample.txt --option @NAME@.ignore_spares=true
  EXPECT "flash9/right.*is charged to 12%.*\n1 error")
