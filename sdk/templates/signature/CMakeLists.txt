sanwise_add_plugin(@NAME@ SOURCES plugin.cpp)

sanwise_add_test(contract ARGS plugins test $<TARGET_FILE:plugin_@NAME@>)
sanwise_add_test(sets-the-slow-rows-apart
  ARGS states metrics.csv --method signatures --option signature=@NAME@ --max-states 2 --format json
  EXPECT "\"assignments\":.(0,)+1,1,1,1,1,1,0,0,0,0")
