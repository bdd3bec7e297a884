jitscope_add_component(jitscope_schema SOURCES Message.cpp Role.cpp USES jitscope_headers)
