//===- Node.cpp - One calling context and its children --------------------===//

#include "runtime/tree/Node.h"
#include "runtime/support/SingleWriter.h"

#include <algorithm>
#include <span>

namespace jitscope::runtime {

static constinit jitscope_node *NoChildren[] = {&Sentinel};
constinit SharedNode Sentinel = {{.target = &Sentinel, .children = NoChildren}};

Node::Node(Node *Parent, uint64_t Id, uint32_t Function)
    : SharedNode{{.target = this, .children = NoChildren}}, Parent(Parent),
      Id(Id), Function(Function) {}

static void insert(std::span<jitscope_node *> Table, Node &Child) {
  uint64_t Mask = Table.size() - 1;
  jitscope_node *&Home = Table[Child.Id & Mask];
  uint64_t Free = Child.Id;
  while (Table[Free & Mask] != &Sentinel)
    ++Free;
  Table[Free & Mask] = &Child;
  // Only a counted child gains from being first. The one that it displaces
  // stays in the same run of entries, so probing still finds it.
  if (Child.isCounted() && Home->counted_id == 0)
    std::swap(Home, Table[Free & Mask]);
}

void Node::resize(uint64_t Size) {
  auto *Table =
      Tables.emplace_back(std::make_unique<jitscope_node *[]>(Size)).get();
  std::fill_n(Table, Size, &Sentinel);
  for (jitscope_node *Entry : std::span(children, mask + 1))
    if (Entry != &Sentinel)
      insert({Table, Size}, *static_cast<Node *>(Entry));
  // In this order, the mask never exceeds the table.
  publish(children, Table);
  publish(mask, Size - 1);
}

Node *Node::findChildOf(uint32_t ChildFunction) const {
  for (jitscope_node *Entry : std::span(children, mask + 1))
    if (Entry != &Sentinel &&
        static_cast<Node *>(Entry)->Function == ChildFunction)
      return static_cast<Node *>(Entry);
  return nullptr;
}

void Node::addChild(Node &Child) {
  if (2 * (uint64_t(ChildCount) + 1) > mask + 1)
    resize(2 * (mask + 1));
  insert({children, mask + 1}, Child);
  ++ChildCount;
}

void Node::countInline(Node &Child) {
  // Two counted children with one home would leave one on the slow path for
  // good. Spend memory to part them, within reason.
  uint64_t LargestSize = std::max<uint64_t>(1024, 8 * uint64_t(ChildCount));
  auto HomeIsTaken = [&] {
    jitscope_node *Home = children[Child.Id & mask];
    return Home->counted_id != 0 &&
           (Home->counted_id & mask) == (Child.Id & mask);
  };
  while (HomeIsTaken() && mask + 1 < LargestSize)
    resize(2 * (mask + 1));

  if (!HomeIsTaken()) {
    uint64_t Position = Child.Id;
    while (children[Position & mask] != &Child)
      ++Position;
    std::swap(children[Child.Id & mask], children[Position & mask]);
  }
  publish(Child.WasCounted, true);
  publish(Child.counted_id, Child.Id);
  if (Child.target == this)
    publish(recursive_id, Child.Id);
}

} // namespace jitscope::runtime
