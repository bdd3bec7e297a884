jitscope_add_component(jitscope_report
  SOURCES
    BlocksView.cpp Columns.cpp CompilationsView.cpp CsvWriter.cpp Diff.cpp
    FindingsView.cpp FunctionsView.cpp GapsView.cpp JsonWriter.cpp LinesView.cpp
    OutOfMemory.cpp ParallelView.cpp Report.cpp Selection.cpp SummaryView.cpp
    Table.cpp Text.cpp TextWriter.cpp TreeView.cpp Units.cpp Writers.cpp
  USES jitscope_profile absl::str_format)
