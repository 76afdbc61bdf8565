// CUDA's vector types. Their alignments make the compiler's check catch the loads that fault on a
// GPU, and make a copy of a whole vector count as one access.

#pragma once

// Without this, the host compiler would store a temporary's members one by one.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define PIXBENCH_ASSIGN_WHOLE(Vector)                    \
  constexpr Vector& operator=(const Vector&) = default;  \
  template <class = void>                                \
  constexpr Vector& operator=(Vector&& other) noexcept { \
    return *this = static_cast<const Vector&>(other);    \
  }
// NOLINTEND(bugprone-macro-parentheses)

#define PIXBENCH_VECTOR_TYPES(name, T)                                  \
  struct alignas(2 * sizeof(T)) name##2 {                               \
    T x, y;                                                             \
    PIXBENCH_ASSIGN_WHOLE(name##2)                                      \
  };                                                                    \
  struct name##3 {                                                      \
    T x, y, z;                                                          \
  };                                                                    \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {          \
    T x, y, z, w;                                                       \
    PIXBENCH_ASSIGN_WHOLE(name##4)                                      \
  };                                                                    \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

// NOLINTBEGIN(bugprone-macro-parentheses, misc-unconventional-assign-operator)
PIXBENCH_VECTOR_TYPES(char, signed char)
PIXBENCH_VECTOR_TYPES(uchar, unsigned char)
PIXBENCH_VECTOR_TYPES(short, short)
PIXBENCH_VECTOR_TYPES(ushort, unsigned short)
PIXBENCH_VECTOR_TYPES(int, int)
PIXBENCH_VECTOR_TYPES(uint, unsigned)
PIXBENCH_VECTOR_TYPES(float, float)
PIXBENCH_VECTOR_TYPES(double, double)
// NOLINTEND(bugprone-macro-parentheses, misc-unconventional-assign-operator)
