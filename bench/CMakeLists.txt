add_library(sanwise_random_san STATIC random_san.cpp)
target_include_directories(sanwise_random_san PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(sanwise_random_san PUBLIC sanwise_common)

add_executable(generate-san generate_san.cpp)
target_link_libraries(generate-san PRIVATE sanwise_random_san)

add_executable(generate-change generate_change.cpp)
target_link_libraries(generate-change PRIVATE fmt::fmt)

add_executable(run-method run_method.cpp)
target_link_libraries(run-method PRIVATE sanwise_engine)
target_compile_definitions(run-method PRIVATE PLUGIN_DIR="${SANWISE_PLUGIN_DIR}")

target_sources(sanwise_random_san PRIVATE random_faults.cpp)
add_executable(generate-reports generate_reports.cpp)
target_link_libraries(generate-reports PRIVATE sanwise_random_san)

add_library(sanwise_learning_score STATIC learning_score.cpp)
target_link_libraries(sanwise_learning_score PUBLIC sanwise_random_san sanwise_engine)
add_executable(learning-curves learning_curves.cpp)
target_link_libraries(learning-curves PRIVATE sanwise_learning_score)

add_executable(generate-incidents generate_incidents.cpp)
target_link_libraries(generate-incidents PRIVATE sanwise_engine)
