file(GLOB sources CONFIGURE_DEPENDS *.cpp)
sanwise_add_plugin(health SOURCES ${sources} FILES health-names.toml LIBRARIES sanwise_san_model)
