jitscope_list_sources(views Views.def views/@View.cpp)
jitscope_add_component(jitscope_report
  SOURCES
    ByPart.cpp Columns.cpp CsvWriter.cpp Diff.cpp ForPeople.cpp Headline.cpp JsonWriter.cpp
    Outline.cpp Report.cpp Selection.cpp Table.cpp TextWriter.cpp Writers.cpp ${views}
  USES jitscope_findings)
