jitscope_add_component(jitscope_profile
  SOURCES
    Analysis.cpp BlockTotals.cpp CallGraph.cpp Calls.cpp Catalog.cpp Comparison.cpp
    CompileTimes.cpp Fillers.cpp Findings.cpp Forest.cpp FunctionTotals.cpp Gaps.cpp
    LineTimes.cpp Lines.cpp Listings.cpp Matching.cpp Measures.cpp Merge.cpp MergedTree.cpp
    Overhead.cpp ParallelTotals.cpp Parts.cpp Reader.cpp Record.cpp SelfTime.cpp
    TimelineTotals.cpp UnseenCompilations.cpp WallTime.cpp Warnings.cpp
  USES absl::flat_hash_map absl::flat_hash_set absl::int128 absl::statusor
       absl::str_format absl::strings nlohmann_json::nlohmann_json)
