//===- Timeline.cpp - Individual calls, in a bounded buffer ---------------===//

#include "runtime/tree/Timeline.h"
#include "runtime/os/System.h"
#include "runtime/tree/Node.h"

#include <algorithm>

namespace jitscope::runtime {

constinit std::atomic<const Timeline *> ActiveTimeline = nullptr;

Timeline::Timeline(uint64_t Bytes) {
  static_assert(sizeof(Span) == 24 && sizeof(Page) == 4096);
  size_t Count = std::max<size_t>(Bytes / sizeof(Page), 2);
  // A page fault would cost as much as filling the page, and show up as a gap.
  Pages = {reinterpret_cast<Page *>(mapPages(Count * sizeof(Page)).data()),
           Count};
}

Timeline::~Timeline() { unmapPages(std::as_writable_bytes(Pages)); }

void Timeline::release() {
  Taken = Pages.size();
  releasePages(std::as_writable_bytes(Pages));
}

Timeline::Page *Timeline::takePage(const SpanWriter &Writer) {
  // Once it is full, threads only read this line of the cache.
  if (Taken >= Pages.size())
    return nullptr;
  size_t Index = Taken++;
  if (Index >= Pages.size())
    return nullptr;
  publish(Pages[Index].Writer, &Writer);
  return &Pages[Index];
}

std::span<const Timeline::Page> Timeline::getTakenPages() const {
  return Pages.first(std::min<size_t>(Taken, Pages.size()));
}

void SpanWriter::follow(std::shared_ptr<Timeline> Buffer) {
  Followed = std::move(Buffer);
  Filling = nullptr;
  Open.clear();
}

// Inlined, as a span that went through the stack would stall the processor.
[[gnu::always_inline]] inline Span *SpanWriter::write(const Span &Added,
                                                      bool IsInner) {
  if (!Filling || Filling->Used == Filling->Spans.size()) {
    if (IsInner && !Followed->hasRoomForInner())
      return nullptr;
    Filling = Followed->takePage(*this);
  }
  if (!Filling || (IsInner && !Followed->isInFirstHalf(Filling)))
    return nullptr;
  Span *Written = &(Filling->Spans[Filling->Used] = Added);
  increase(Filling->Used);
  return Written;
}

void SpanWriter::enter(const Node &Callee, bool FollowsUnseen, uint64_t Now) {
  auto Depth = uint32_t(Open.size());
  OpenCall &Call = Open.emplace_back(OpenCall{&Callee, nullptr});
  bool IsInner = !Callee.IsOutermost;
  Call.Written =
      write({.StartNs = Now,
             .Subject = Callee.Index,
             .Depth = Depth,
             .Flags = (IsInner && FollowsUnseen) || IsAnew ? Span::FollowsUnseen
                                                           : 0U},
            IsInner);
  IsAnew &= !Callee.IsJitted;
  if (!Call.Written && Callee.IsCall)
    increase(IsInner ? Dropped.Inner : Dropped.Outermost);
}

void SpanWriter::closeFrom(size_t Depth, uint64_t Now) {
  for (; Open.size() > Depth; Open.pop_back())
    if (Span *Written = Open.back().Written)
      publish(Written->EndNs, Now);
}

void SpanWriter::close(uint32_t NodeIndex, uint64_t Now) {
  // It is not there if it began before the timeline did.
  size_t Depth = Open.size();
  while (Depth > 0 && Open[Depth - 1].Callee->Index != NodeIndex)
    --Depth;
  closeFrom(Depth ? Depth - 1 : 0, Now);
}

void SpanWriter::unwindTo(const Node &Owner, uint64_t Now) {
  size_t Depth = Open.size();
  while (Depth > 0 && Open[Depth - 1].Callee->target != &Owner)
    --Depth;
  closeFrom(Depth, Now);
}

void SpanWriter::addActivity(uint32_t Function, uint64_t StartNs,
                             uint64_t EndNs) {
  if (!write({.StartNs = StartNs,
              .EndNs = EndNs,
              .Subject = Function,
              .Flags = Span::IsActivity},
             /*IsInner=*/false))
    increase(Dropped.Activities);
}

SpanWriter::SetAside SpanWriter::setAside(size_t FromDepth) {
  auto First = Open.begin() + ptrdiff_t(std::min(FromDepth, Open.size()));
  SetAside Taken{Followed, {First, Open.end()}};
  Open.erase(First, Open.end());
  return Taken;
}

void SpanWriter::putBack(const SetAside &Spans) {
  if (Followed && Spans.Buffer.lock() == Followed)
    Open.insert(Open.end(), Spans.Calls.begin(), Spans.Calls.end());
}

void SpanWriter::close(const SetAside &Spans, uint64_t Now) {
  if (std::shared_ptr<Timeline> Buffer = Spans.Buffer.lock())
    for (const OpenCall &Call : Spans.Calls)
      if (Call.Written)
        publish(Call.Written->EndNs, Now);
}

} // namespace jitscope::runtime
