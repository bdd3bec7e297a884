jitscope_add_component(jitscope_report
  SOURCES
    Columns.cpp CsvWriter.cpp Diff.cpp JsonWriter.cpp Report.cpp Selection.cpp Table.cpp
    TextWriter.cpp Writers.cpp views/BlocksView.cpp views/CompilationsView.cpp
    views/FindingsView.cpp views/FunctionsView.cpp views/GapsView.cpp views/LinesView.cpp
    views/ParallelView.cpp views/SummaryView.cpp views/TreeView.cpp
  USES jitscope_findings)
