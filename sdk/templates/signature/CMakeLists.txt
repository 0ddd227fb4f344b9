sanwise_add_plugin(@NAME@ SOURCES plugin.cpp)

sanwise_add_test(contract ARGS plugins test $<TARGET_FILE:plugin_@NAME@>)
sanwise_add_test(records
  ARGS record metrics.csv --failure 21..26 --cause "Cache off" --method @NAME@)
sanwise_add_test(recalls ARGS recall metrics.csv --failure 22..25 --method @NAME@ --format json
  AFTER records EXPECT "\"known\":true.*Cache off")
