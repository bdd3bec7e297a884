//===- Reader.cpp - Reading a profile file --------------------------------===//

#include "profile/Reader.h"
#include "profile/Lines.h"
#include "profile/Record.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>

namespace jitscope {

/// The runtime's own limit leaves room for what is grafted on. Every row of the
/// tree has a path, so depth costs its square.
static constexpr uint32_t MaxDepth = 20'000;
static constexpr uintmax_t MaxFileBytes = uintmax_t(16) << 30;

static Role parseRole(const std::string &Name) {
  constexpr std::pair<std::string_view, Role> Roles[] = {
      {"entry", Role::Entry},         {"loop", Role::Loop},
      {"internal", Role::Internal},   {"module", Role::Module},
      {"launcher", Role::Launcher},   {"dispatch", Role::Dispatch},
      {"region", Role::Region},       {"phase", Role::Phase},
      {"collector", Role::Collector}, {"python", Role::Python},
      {"program", Role::Program},     {"scope", Role::Scope},
      {"kernel", Role::Kernel},       {"launch", Role::Launch},
      {"pass", Role::Pass},           {"gil_wait", Role::GilWait}};
  for (auto [Known, Kind] : Roles)
    if (Name == Known)
      return Kind;
  return Role::Body;
}

static void expectId(Record &R, size_t Expected) {
  if (R.getNumber("id") != Expected)
    R.reject(absl::StrCat("its id should be ", Expected));
}

namespace {
class ProfileBuilder {
public:
  void add(const std::string &Type, Record &R);
  Profile take() { return std::move(Result); }

private:
  void addWarning(Record &R) { Result.Warnings.push_back(R.getText("text")); }
  void addProcess(Record &R);
  void addFunction(Record &R);
  void addBlock(Record &R);
  void addPlace(Record &R);
  void addSource(Record &R);
  void addLine(Record &R);
  void addBranch(Record &R);
  void addThread(Record &R);
  void addNode(Record &R);
  void addSample(Record &R);
  void addLineSample(Record &R);
  void addCompilation(Record &R);
  void addSpans(Record &R);
  void addActivities(Record &R);

  size_t getFunction(Record &R) const {
    return FirstFunction +
           R.getIndex("function", Result.Functions.size() - FirstFunction);
  }

  Profile Result;
  /// Where the current process's records begin.
  size_t FirstFunction = 0;
  size_t FirstPlace = 0;
  size_t FirstSource = 0;
  size_t FirstThread = 0;
  /// Of the current thread's nodes.
  std::vector<uint32_t> Depths;
  /// The current thread's latest span and those around it, with their depths.
  std::vector<std::pair<uint64_t, uint32_t>> OpenSpans;
};
} // namespace

void ProfileBuilder::addProcess(Record &R) {
  FirstFunction = Result.Functions.size();
  FirstPlace = Result.Places.size();
  FirstSource = Result.Sources.size();
  FirstThread = Result.Threads.size();
  Result.Processes.push_back(
      {.SystemId = R.getNumber("pid"),
       .Host = R.getText("host"),
       .Cause = R.getText("incomplete"),
       .StartUnixNs = R.getPosition("start_unix_ns"),
       .WallNs = R.getNumber("wall_ns"),
       .LostCalls = R.getNumber("lost_calls"),
       .AddingNodesNs = R.getNumber("adding_nodes_ns"),
       .TimelineBytes = R.getNumber("timeline_bytes"),
       .TracingNs = R.getNumber("tracing_ns"),
       .TracedEventNs = R.getNumber("traced_event_ns"),
       .SampledLines = R.getFlag("sampled_lines"),
       .CountedLines = R.getFlag("counted_lines"),
       .TimedGilWaits = R.getFlag("timed_gil_waits"),
       .Costs = {.CountedPs = R.getNumber("counted_ps"),
                 .CalledPs = R.getNumber("called_ps"),
                 .RecursivePs = R.getNumber("recursive_ps"),
                 .UnloweredPs = R.getNumber("unlowered_ps"),
                 .TimedPs = R.getNumber("timed_ps"),
                 .BlockPs = R.getNumber("block_ps")},
       .Properties = R.getTexts("properties")});
  Process &Added = Result.Processes.back();
  Added.IsNumba = Added.getProperty("host") == "numba";
}

void ProfileBuilder::addFunction(Record &R) {
  expectId(R, Result.Functions.size() - FirstFunction);
  Result.Functions.push_back({.Process = Result.Processes.size() - 1,
                              .Name = R.getText("name"),
                              .Signature = R.getText("signature"),
                              .Symbol = R.getText("symbol"),
                              .File = R.getText("file"),
                              .Line = R.getNumber("line"),
                              .Kind = parseRole(R.getText("role")),
                              .Skipped = R.getText("skipped"),
                              .CalledDirectly = R.getFlag("called_directly")});
}

void ProfileBuilder::addBlock(Record &R) {
  Result.Blocks.push_back({.Process = Result.Processes.size() - 1,
                           .Function = getFunction(R),
                           .Shape = R.getPosition("shape"),
                           .Index = R.getNumber("index"),
                           .Name = R.getText("name"),
                           .File = R.getText("file"),
                           .Line = R.getNumber("line"),
                           .Count = R.getNumber("count")});
}

void ProfileBuilder::addPlace(Record &R) {
  size_t Id = Result.Places.size() - FirstPlace;
  expectId(R, Id);
  Place Added{.Function = getFunction(R),
              .File = R.getText("file"),
              .Line = R.getNumber("line")};
  if (std::optional<size_t> InlinedAt = R.getOptionalIndex("inlined_at", Id))
    Added.InlinedAt = FirstPlace + *InlinedAt;
  Result.Places.push_back(std::move(Added));
}

void ProfileBuilder::addSource(Record &R) {
  Result.Sources.push_back({.Process = Result.Processes.size() - 1,
                            .Name = R.getText("name"),
                            .File = R.getText("file"),
                            .Line = R.getNumber("line"),
                            .Text = R.getText("text"),
                            .HasChanged = R.getFlag("changed"),
                            .Starts = R.getNumber("starts")});
}

void ProfileBuilder::addLine(Record &R) {
  if (Result.Sources.size() == FirstSource)
    R.reject("it comes before any source");
  else
    Result.Sources.back().Counts[R.getNumber("line")] += R.getNumber("count");
}

void ProfileBuilder::addBranch(Record &R) {
  if (Result.Sources.size() == FirstSource)
    return R.reject("it comes before any source");
  std::pair Ends(R.getNumber("line"), R.getNumber("to"));
  Result.Sources.back().Branches[Ends] += R.getNumber("count");
}

void ProfileBuilder::addThread(Record &R) {
  Result.Threads.push_back(
      {.Process = Result.Processes.size() - 1,
       .SystemId = R.getNumber("tid"),
       .StartedRecording = R.getFlag("main"),
       .IsMain = R.getFlag("main") && Result.Processes.size() == 1,
       .OverflowCalls = R.getNumber("overflow_calls"),
       .MissedExits = R.getNumber("missed_exits"),
       .DroppedOutermost = R.getNumber("dropped_outermost"),
       .DroppedInner = R.getNumber("dropped_inner"),
       .DroppedActivities = R.getNumber("dropped_activities"),
       .OverlapNs = R.getNumber("overlap_ns")});
  OpenSpans.clear();
  Depths.clear();
}

void ProfileBuilder::addNode(Record &R) {
  std::vector<Node> &Nodes = Result.Threads.back().Nodes;
  size_t Id = Nodes.size();
  expectId(R, Id);
  Node Added{.Parent = R.getOptionalIndex("parent", Id),
             .Target = R.getOptionalIndex("folds_into", Id).value_or(Id),
             .Calls = R.getNumber("calls"),
             .TimedCalls = R.getNumber("timed_calls"),
             .ExactNs = R.getNumber("exact_ns"),
             .SharedNs = R.getNumber("shared_ns"),
             .DispatchNs = R.getNumber("dispatch_ns"),
             .Allocations = R.getNumber("allocations"),
             .AllocatedBytes = R.getNumber("allocated_bytes"),
             .Launcher = R.getNumber("launcher"),
             .Serves = R.getNumber("serves"),
             .WorkNs = R.getNumber("work_ns"),
             .BusiestNs = R.getNumber("busiest_ns"),
             .ImbalanceNs = R.getNumber("imbalance_ns"),
             .LentNs = R.getNumber("lent_ns"),
             .IsEstimated = R.getFlag("estimated"),
             .IsOpen = R.getFlag("open")};
  if (!R.getProblem().empty())
    return;
  if (Depths.emplace_back(Added.Parent ? Depths[*Added.Parent] + 1 : 0) >
      MaxDepth)
    R.reject(absl::StrCat("the tree is over ", MaxDepth, " calls deep"));
  if (Added.Parent)
    Added.Function = getFunction(R);
  if (Added.Target < Id && !(Added.Parent && Nodes[Added.Target].Parent))
    R.reject("a root cannot take part in recursion");
  Nodes.push_back(Added);
}

void ProfileBuilder::addSample(Record &R) {
  Thread &T = Result.Threads.back();
  T.Samples.push_back({.Owner = R.getIndex("owner", T.Nodes.size()),
                       .Node = R.getIndex("node", T.Nodes.size()),
                       .Count = R.getNumber("count"),
                       .WeightNs = R.getNumber("weight_ns")});
}

void ProfileBuilder::addLineSample(Record &R) {
  Thread &T = Result.Threads.back();
  T.LineSamples.push_back(
      {.Node = R.getIndex("node", T.Nodes.size()),
       .Place =
           FirstPlace + R.getIndex("place", Result.Places.size() - FirstPlace),
       .Count = R.getNumber("count"),
       .WeightNs = R.getNumber("weight_ns")});
}

void ProfileBuilder::addCompilation(Record &R) {
  std::vector<Compilation> &All = Result.Threads.back().Compilations;
  expectId(R, All.size());
  All.push_back({.Parent = R.getOptionalIndex("parent", All.size()),
                 .Function = getFunction(R),
                 .Part = R.getText("part"),
                 .StartNs = R.getPosition("start_ns"),
                 .EndNs = R.getPosition("end_ns"),
                 .PhaseNs = R.getNumbers("phases"),
                 .PassNs = R.getNumbers("passes"),
                 .Cache = R.getText("cache"),
                 .Reason = R.getText("reason"),
                 .Error = R.getText("error"),
                 .Unfinished = R.getFlag("unfinished")});
}

/// Each item starts with an index below \p Subjects, the time since the item
/// before, and its length.
template <typename AddT>
static void readTimed(Record &R, size_t Width, size_t Subjects, AddT Add) {
  std::vector<uint64_t> List = R.getList("list");
  uint64_t StartNs = R.getPosition("start_ns");
  if (List.size() % Width != 0)
    return R.reject("its list is cut short");
  for (size_t I = 0; I < List.size(); I += Width) {
    uint64_t EndNs = 0;
    if (List[I] >= Subjects)
      return R.reject("its list refers to no earlier record");
    if (__builtin_add_overflow(StartNs, List[I + 1], &StartNs) ||
        __builtin_add_overflow(StartNs, List[I + 2], &EndNs))
      return R.reject("its times are too large");
    Add(StartNs, EndNs, &List[I]);
  }
}

void ProfileBuilder::addSpans(Record &R) {
  Thread &T = Result.Threads.back();
  readTimed(R, 5, T.Nodes.size(),
            [&](uint64_t StartNs, uint64_t EndNs, const uint64_t *Item) {
              while (!OpenSpans.empty() && OpenSpans.back().first >= Item[3])
                OpenSpans.pop_back();
              Span &Added =
                  T.Spans.emplace_back(Span{.StartNs = StartNs,
                                            .EndNs = EndNs,
                                            .Node = uint32_t(Item[0]),
                                            .FollowsUnseen = (Item[4] & 1) != 0,
                                            .IsGuessed = (Item[4] & 2) != 0,
                                            .IsQueued = (Item[4] & 4) != 0});
              if (!OpenSpans.empty())
                Added.Parent = OpenSpans.back().second;
              OpenSpans.emplace_back(Item[3], T.Spans.size() - 1);
            });
}

void ProfileBuilder::addActivities(Record &R) {
  readTimed(R, 3, Result.Functions.size() - FirstFunction,
            [&](uint64_t StartNs, uint64_t EndNs, const uint64_t *Item) {
              Result.Threads.back().Activities.push_back(
                  {StartNs, EndNs, FirstFunction + Item[0]});
            });
}

void ProfileBuilder::add(const std::string &Type, Record &R) {
  enum Scope : uint8_t { InFile, InProcess, InThread };
  struct RecordType {
    std::string_view Name;
    Scope Needs;
    void (ProfileBuilder::*Add)(Record &);
  };
  static constexpr RecordType Types[] = {
      {"node", InThread, &ProfileBuilder::addNode},
      {"sample", InThread, &ProfileBuilder::addSample},
      {"line_sample", InThread, &ProfileBuilder::addLineSample},
      {"compilation", InThread, &ProfileBuilder::addCompilation},
      {"spans", InThread, &ProfileBuilder::addSpans},
      {"activities", InThread, &ProfileBuilder::addActivities},
      {"function", InProcess, &ProfileBuilder::addFunction},
      {"block", InProcess, &ProfileBuilder::addBlock},
      {"place", InProcess, &ProfileBuilder::addPlace},
      {"source", InProcess, &ProfileBuilder::addSource},
      {"line", InProcess, &ProfileBuilder::addLine},
      {"branch", InProcess, &ProfileBuilder::addBranch},
      {"thread", InProcess, &ProfileBuilder::addThread},
      {"end", InProcess, nullptr},
      {"process", InFile, &ProfileBuilder::addProcess},
      {"warning", InFile, &ProfileBuilder::addWarning}};
  const RecordType *Known = std::ranges::find(Types, Type, &RecordType::Name);
  if (Known == std::end(Types))
    return;
  if (Known->Needs == InThread && Result.Threads.size() == FirstThread)
    R.reject("it comes before any thread");
  else if (Known->Needs == InProcess && Result.Processes.empty())
    R.reject("it comes before any process");
  else if (Known->Add)
    (this->*Known->Add)(R);
}

static absl::Status readHeader(std::istream &In) {
  if (In.peek() == EOF)
    return absl::InvalidArgumentError("the file is empty");
  // Bounded, since a foreign file need not have any line breaks.
  char Line[4096] = {};
  In.getline(Line, sizeof(Line));
  Record Header(Line);
  if (In.fail() || Header.getText("format") != "jitscope")
    return absl::InvalidArgumentError("not a jitscope profile");

  uint64_t Version = Header.getNumber("version");
  if (Version == 0)
    return absl::DataLossError("the profile is damaged: it has no version");
  if (Version > NewestVersion)
    return absl::UnimplementedError(
        absl::StrCat("the profile has format version ", Version,
                     " and this jitscope reads "
                     "up to version ",
                     NewestVersion, "; upgrade jitscope"));
  return absl::OkStatus();
}

absl::StatusOr<Profile> readProfile(std::istream &In) {
  if (absl::Status Header = readHeader(In); !Header.ok())
    return Header;

  ProfileBuilder Builder;
  bool Ended = false;
  // So that no sum in a report can wrap round. It is 146 years.
  uint64_t Room = uint64_t(1) << 62;
  std::string Line;
  for (size_t Number = 2;; ++Number) {
    absl::StatusOr<bool> HasLine = readLine(In, Line);
    if (!HasLine.ok())
      return HasLine.status();
    if (!*HasLine)
      break;
    if (absl::StripAsciiWhitespace(Line).empty())
      continue;
    Record R(Line);
    if (In.eof() && !Ended && !R.getProblem().empty())
      break;
    if (Ended)
      R.reject("it comes after the end");
    std::string Type = R.getText("type");
    Builder.add(Type, R);
    if (R.getSum() > Room)
      R.reject("its figures are too large to add up");
    Room -= R.getSum();
    if (!R.getProblem().empty())
      return absl::DataLossError(absl::StrCat("the profile is damaged at line ",
                                              Number, ": ", R.getProblem()));
    Ended = Type == "end";
  }
  if (!Ended)
    return absl::DataLossError("the profile is truncated");
  return Builder.take();
}

static absl::StatusOr<Profile> readFile(const std::string &Path) {
  std::error_code Ignored;
  if (std::filesystem::is_directory(Path, Ignored))
    return absl::InvalidArgumentError(std::strerror(EISDIR));
  if (uintmax_t Size = std::filesystem::file_size(Path, Ignored);
      !Ignored && Size > MaxFileBytes)
    return absl::ResourceExhaustedError(
        "the file is over 16 GiB, which no profile is");
  std::ifstream In(Path, std::ios::binary);
  if (!In)
    return absl::NotFoundError(std::strerror(errno));
  return readProfile(In);
}

absl::StatusOr<Profile> loadProfile(const std::string &Path) {
  if (Path == "-")
    return readProfile(std::cin);
  absl::StatusOr<Profile> Result = readFile(Path);
  if (Result.ok())
    return Result;
  return absl::Status(Result.status().code(),
                      absl::StrCat(Path, ": ", Result.status().message()));
}

} // namespace jitscope
