#pragma once

// Decompositions of sorts and merges into smaller ones. They are used both for networks, which
// consist of single min/max operations, and for programs, which consist of interpreter steps.

#include <algorithm>
#include <numeric>
#include <vector>

namespace pixbench::networks {

/// The number that identifies a value in a network or program.
using Value = int;
using List = std::vector<Value>;

/// A padding value greater than any pixel. It costs nothing where the builder can fold it away.
inline constexpr Value infinity = -1;

/// The positions [first, first + count) of a sorted list.
struct Ranks {
  int first = 0;
  int count = 0;
};

inline int size_of(const List& list) { return static_cast<int>(list.size()); }

inline List numbered(int first, int count) {
  List list(count);
  std::iota(list.begin(), list.end(), first);
  return list;
}

inline void append(List& list, const List& more) {
  list.insert(list.end(), more.begin(), more.end());
}

/// Places past the end hold `infinity`.
inline List part_of(const List& list, Ranks ranks) {
  List part(list.begin() + std::min(ranks.first, size_of(list)),
            list.begin() + std::min(ranks.first + ranks.count, size_of(list)));
  part.resize(ranks.count, infinity);
  return part;
}

inline List every_nth(const List& list, int first, int stride) {
  List picked;
  for (int index = first; index < size_of(list); index += stride) picked.push_back(list[index]);
  return picked;
}

/// Two sorted lists, and the positions of their merged list that are needed.
struct Merge {
  List a;
  List b;
  Ranks wanted;

  /// Returns the same merge without the values that cannot land in `wanted`, and with the longer
  /// list as `a`.
  [[nodiscard]] Merge cropped() const {
    const int end = std::min(wanted.first + wanted.count, size_of(a) + size_of(b));
    if (end <= wanted.first) return {};
    const int below_in_a = std::max(0, wanted.first - size_of(b));
    const int below_in_b = std::max(0, wanted.first - size_of(a));
    Merge rest{part_of(a, {below_in_a, std::min(end, size_of(a)) - below_in_a}),
               part_of(b, {below_in_b, std::min(end, size_of(b)) - below_in_b}),
               {wanted.first - below_in_a - below_in_b, end - wanted.first}};
    if (rest.a.size() < rest.b.size()) rest.a.swap(rest.b);
    return rest;
  }

  /// Returns a key that is equal for merges of the same lengths and wanted positions.
  [[nodiscard]] std::vector<int> shape() const {
    return {size_of(a), size_of(b), wanted.first, wanted.count};
  }

  static Merge of_shape(const std::vector<int>& shape) {
    return {numbered(0, shape[0]), numbered(shape[0], shape[1]), {shape[2], shape[3]}};
  }
};

/// Expresses a single position of a merge as the maximum over `singles` and over the minimum of
/// each pair.
struct Selection {
  List singles;
  /// Each pair's two values lie side by side.
  List pairs;

  explicit Selection(const Merge& cropped) {
    const auto& [a, b, wanted] = cropped;
    for (int i = std::max(0, wanted.first - size_of(b)); i <= std::min(size_of(a), wanted.first);
         ++i) {
      const int j = wanted.first - i;
      if (i < size_of(a) && j < size_of(b)) {
        append(pairs, {a[i], b[j]});
      } else {
        singles.push_back(i < size_of(a) ? a[i] : b[j]);
      }
    }
  }
};

/// Batcher's bitonic merge, generalised to `stride` columns. Distribute `a` over the columns from
/// the left and `b` from the right, and merge each column. The rows are then in order, and each row
/// is bitonic and is sorted separately. Only the wanted rows are computed, so if `stride` covers
/// all the wanted positions, each column is a single `Selection`.
template <class Builder>
List merge_in_columns(Builder& builder, const Merge& merge, int stride) {
  const int shift = (stride - merge.wanted.first % stride) % stride;
  const int first_row = (merge.wanted.first + shift) / stride;
  std::vector<List> rows((merge.wanted.count + stride - 1) / stride);
  for (int column = 0; column < stride; ++column) {
    const List merged =
        builder.merge({every_nth(merge.a, (column + stride - shift) % stride, stride),
                       every_nth(merge.b, stride - 1 - column, stride),
                       {first_row - (column < shift ? 1 : 0), static_cast<int>(rows.size())}});
    for (std::size_t row = 0; row < rows.size(); ++row) rows[row].push_back(merged[row]);
  }
  List result;
  for (const List& row : rows) append(result, builder.sort_bitonic(row));
  return part_of(result, {0, merge.wanted.count});
}

/// Sorts a bitonic list, which is one that rises once and falls once when read cyclically. It
/// arranges the list as a matrix, and sorts the columns and then the rows.
template <class Builder>
List sort_bitonic_in_rows(Builder& builder, const List& list, int row_count) {
  const int columns = size_of(list) / row_count;
  std::vector<List> rows(row_count);
  for (int column = 0; column < columns; ++column) {
    const List sorted = builder.sort_bitonic(every_nth(list, column, columns));
    for (int row = 0; row < row_count; ++row) rows[row].push_back(sorted[row]);
  }
  List result;
  for (const List& row : rows) append(result, builder.sort_bitonic(row));
  return result;
}

}  // namespace pixbench::networks
