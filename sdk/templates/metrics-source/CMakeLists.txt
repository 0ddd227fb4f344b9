sanwise_add_plugin(@NAME@ SOURCES plugin.cpp)

sanwise_add_test(contract ARGS plugins test $<TARGET_FILE:plugin_@NAME@> sample.txt)
sanwise_add_test(leads-to-the-bad-port
  ARGS diagnose sample.txt --failure 2026-03-14T02:26:00Z..2026-03-14T02:33:00Z --format json
  EXPECT "\"metrics\":[^}]*\"port2/crc_errors\"")
