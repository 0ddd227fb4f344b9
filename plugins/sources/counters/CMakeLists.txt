sanwise_add_plugin(counters
  SOURCES brocade.cpp capture.cpp cisco.cpp devices.cpp event_counts.cpp events.cpp hosts.cpp
    moment.cpp optics.cpp recorder.cpp rest.cpp source.cpp statement.cpp switch_logs.cpp
  LIBRARIES sanwise_host_logs sanwise_metrics)
