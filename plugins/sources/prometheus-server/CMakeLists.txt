find_package(CURL REQUIRED)

sanwise_add_plugin(prometheus-server SOURCES connection.cpp source.cpp
  LIBRARIES sanwise_prometheus CURL::libcurl PkgConfig::RE2)
