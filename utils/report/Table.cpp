//===- Table.cpp - What a view holds, before any format -------------------===//

#include "report/Table.h"

#include <algorithm>

namespace jitscope {

Cell orNull(const std::string &Text) { return Text.empty() ? Cell() : Text; }

Cell orNull(uint64_t Number) { return Number ? Cell(Number) : Cell(); }

std::optional<size_t> Table::findField(std::string_view Name) const {
  auto Found = std::ranges::find(Fields, Name);
  if (Found == Fields.end())
    return std::nullopt;
  return Found - Fields.begin();
}

const Cell &RowView::get(std::string_view Field) const {
  static const Cell Absent;
  std::optional<size_t> Position = Owner.findField(Field);
  return Position ? Owner.Rows[Index].Cells[*Position] : Absent;
}

template <typename T> static T getOrDefault(const Cell &Value) {
  const T *Held = std::get_if<T>(&Value);
  return Held ? *Held : T();
}

bool RowView::isNull(std::string_view Field) const {
  return std::holds_alternative<std::monostate>(get(Field));
}

uint64_t RowView::getNumber(std::string_view Field) const {
  return getOrDefault<uint64_t>(get(Field));
}

bool RowView::getFlag(std::string_view Field) const {
  return getOrDefault<bool>(get(Field));
}

std::string RowView::getText(std::string_view Field) const {
  return getOrDefault<std::string>(get(Field));
}

std::vector<std::string> RowView::getPath() const {
  std::vector<std::string> Names;
  for (std::optional<size_t> I = Index; I; I = Owner.Rows[*I].Parent)
    Names.push_back(RowView{Owner, *I}.getText("name"));
  std::ranges::reverse(Names);
  return Names;
}

} // namespace jitscope
