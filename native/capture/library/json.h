// Just enough JSON to write events and answers.
#pragma once
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

struct Json {
  std::string text = "null";

  Json() = default;
  Json(bool value) : text(value ? "true" : "false") {}
  Json(const char *value) : Json(std::string(value ? value : "")) {}
  Json(const std::string &value) : text("\"") {
    for (unsigned char c : value) {
      char escape[8];
      if (c < ' ' || c == '"' || c == '\\') text.append(escape, snprintf(escape, sizeof escape, "\\u%04x", c));
      else text += char(c);
    }
    text += '"';
  }
  template <class T, std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>, int> = 0>
  Json(T value) : text(std::to_string(+value)) {}
  Json(const std::vector<Json> &items) : text("[") {
    for (const Json &item : items) text += (text.size() > 1 ? "," : "") + item.text;
    text += ']';
  }
};

template <class... Items> Json list(const Items &...items) { return std::vector<Json>{Json(items)...}; }

inline Json object(std::initializer_list<std::pair<const char *, Json>> members) {
  Json json;
  json.text = "{";
  for (const auto &[name, value] : members)
    json.text += (json.text.size() > 1 ? "," : "") + Json(name).text + ":" + value.text;
  json.text += '}';
  return json;
}

// Floats travel as their bits, since JSON has no NaN.
inline Json bits(float value) {
  uint32_t word;
  memcpy(&word, &value, sizeof word);
  return word;
}

inline Json hex(const void *data, size_t size) {
  std::string digits;
  for (size_t i = 0; i < size; i++)
    for (int shift : {4, 0}) digits += "0123456789abcdef"[static_cast<const uint8_t *>(data)[i] >> shift & 15];
  return digits;
}

inline uint64_t address(const void *pointer) { return reinterpret_cast<uintptr_t>(pointer); }
