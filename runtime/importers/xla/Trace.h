//===- Trace.h - The events of XLA's profiler -------------------*- C++ -*-===//

#ifndef JITSCOPE_XLA_TRACE_H
#define JITSCOPE_XLA_TRACE_H

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

namespace jitscope::runtime::xla {

/// Stands for a number that an event does not have.
constexpr uint64_t Absent = UINT64_MAX;

/// Its texts point into the serialised trace. It never ends before it starts.
struct Event {
  std::string_view Name;
  uint64_t StartNs = 0;
  uint64_t EndNs = 0;

  /// A kernel has these. Its own name is that of its HLO instruction. Some
  /// launches have the number of their run too.
  std::string_view Module;
  uint64_t Program = 0;
  uint32_t Run = 0;
  /// Equal on a kernel and on the event that marks its end, or 0.
  uint64_t Flow = 0;

  /// What _hosts/jax/marks.py puts on its own events. The program can make
  /// events with any name and any numbers, so check an index before using it.
  uint64_t Stamp = Absent;
  uint64_t Thread = Absent;
  uint64_t Node = Absent;
  uint64_t Compilation = Absent;
  /// The name of the compiled module, as keepAlphanumerics() would leave it.
  std::string_view CompiledAs;
};

/// A thread's events. Each comes before the ones inside it.
struct Line {
  uint64_t Id = 0;
  std::string_view Name;
  std::vector<Event> Events;
};

struct Trace {
  std::vector<Line> Lines;
  /// Serialised HloProtos, by program.
  std::map<uint64_t, std::string_view> Programs;
};

/// Reads an XSpace message, of tsl/profiler/protobuf/xplane.proto, and puts its
/// times on the monotonic clock. Throws a std::system_error if it is damaged.
Trace readTrace(std::string_view Serialised);

} // namespace jitscope::runtime::xla

#endif
