add_runtime_layer(
  USES jitscope_schema)
