sanwise_add_plugin(@NAME@ SOURCES plugin.cpp)

sanwise_add_test(contract ARGS plugins test $<TARGET_FILE:plugin_@NAME@> san.json script.txt)
sanwise_add_test(predicts-the-lost-path ARGS check san.json --change script.txt
  EXPECT "Paths: 1 lost.*Verdict: unsafe")
