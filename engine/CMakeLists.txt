find_package(date REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(sanwise_engine STATIC ${sources})
target_link_libraries(sanwise_engine
  PUBLIC sanwise_kernel sanwise_rules sanwise_knowledge_base
  PRIVATE Boost::headers date::date-tz PkgConfig::RE2 simdjson::simdjson)

configure_file(sharing/terms.txt ${PROJECT_BINARY_DIR}/share/sanwise/ COPYONLY)
