#version 300 es
precision highp float;
precision highp int;

uniform highp sampler2D tile;
// Device pixels, from the top left: where the tile starts, and the size of one of its values.
uniform vec2 origin;
uniform vec2 cell;
uniform float viewHeight;
uniform int mode;
uniform vec2 range;
// 1 for each channel that is shown.
uniform vec4 shown;
uniform bool heat;
uniform bool unread;
out vec4 colour;

const int values = 0;
const int signedValues = 1;
const int reads = 2;

const vec3 nanColour = vec3(1.0, 0.0, 1.0);
const vec3 infinityColour = vec3(0.0, 0.9, 1.0);

// isnan() and isinf() may be optimised away; the bits cannot.
bool anyNan(vec4 v) { return any(greaterThan(floatBitsToUint(v) & 0x7fffffffu, uvec4(0x7f800000u))); }
bool anyInfinite(vec4 v) { return any(equal(floatBitsToUint(v) & 0x7fffffffu, uvec4(0x7f800000u))); }

bool onStripe(vec2 pixel) { return mod(pixel.x + pixel.y, 8.0) < 1.5; }

vec3 heatColour(float t) {
  vec3 low = mix(vec3(0.23, 0.11, 0.55), vec3(0.87, 0.25, 0.35), clamp(2.0 * t, 0.0, 1.0));
  return mix(low, vec3(0.99, 0.88, 0.25), clamp(2.0 * t - 1.0, 0.0, 1.0));
}

vec4 shadeReads(float count, vec2 pixel) {
  if (count == 0.0) return float(unread) * (onStripe(pixel) ? vec4(0.35, 0.7, 1.0, 0.5) : vec4(0.02, 0.08, 0.2, 0.6));
  return heat ? vec4(heatColour(count / range.y), 0.8) : vec4(0.0);
}

vec3 shadeSigned(vec4 v) {
  float largest = 0.0;
  for (int i = 0; i < 4; i++) if (abs(v[i]) > abs(largest)) largest = v[i];
  float t = clamp(largest / max(abs(range.x), abs(range.y)), -1.0, 1.0);
  return mix(vec3(0.08), t < 0.0 ? vec3(0.25, 0.6, 1.0) : vec3(1.0, 0.55, 0.15), sqrt(abs(t)));
}

vec3 shadeValues(vec4 v, vec2 pixel) {
  vec4 level = clamp((v - range.x) / (range.y - range.x), 0.0, 1.0) * shown;
  if (dot(shown, vec4(1.0)) == 1.0) return vec3(dot(level, vec4(1.0)));
  if (shown.a == 0.0) return level.rgb;
  vec2 square = floor(pixel / 8.0);
  return mix(vec3(0.4 + 0.2 * mod(square.x + square.y, 2.0)), level.rgb, level.a);
}

void main() {
  vec2 pixel = vec2(gl_FragCoord.x, viewHeight - gl_FragCoord.y);
  ivec2 at = ivec2(floor((pixel - origin) / cell));
  if (any(lessThan(at, ivec2(0))) || any(greaterThanEqual(at, textureSize(tile, 0)))) discard;
  vec4 stored = texelFetch(tile, at, 0);
  vec4 v = mix(vec4(0.0), stored, equal(shown, vec4(1.0)));
  if (mode == reads) colour = shadeReads(stored.r, pixel);
  else if (anyNan(v)) colour = vec4(nanColour * (onStripe(pixel) ? 0.6 : 1.0), 1.0);
  else if (anyInfinite(v)) colour = vec4(infinityColour * (onStripe(pixel) ? 0.6 : 1.0), 1.0);
  else colour = vec4(mode == signedValues ? shadeSigned(v) : shadeValues(v, pixel), 1.0);
}
