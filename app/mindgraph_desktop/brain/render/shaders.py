"""GLSL 3.30. All light is added with screen blending, which needs no sorting and never burns out."""

SHELL_VERTEX = """
layout(location = 0) in vec3 packedPoint;
layout(location = 1) in vec4 normalAndHeight;
layout(location = 2) in vec4 outwardAndStem;
uniform mat4 matrix;
uniform vec3 eye, tintCorner, tintSize;
uniform float units, inside;
uniform sampler3D tints;
centroid out vec3 point, outward;
centroid out vec4 fold, glass;

void main() {
    point = packedPoint / units;
    outward = outwardAndStem.xyz;
    fold = normalAndHeight;
    float stem = outwardAndStem.w;
    float rim = 1. - abs(dot(outward, normalize(eye - point)));
    vec4 tint = texture(tints, (point - tintCorner) / tintSize);
    glass.rgb = mix(vec3(.42, .62, 1.), tint.rgb, (.76 - .55 * rim * rim) * tint.a * (1. - stem));
    glass.a = mix(1., 1.6 * pow(clamp((point.z + 1.06) / .3, 0., 1.), 1.2), stem);
    if (inside > .5) {
        float vault = smoothstep(.03, .13, abs(point.y)) * smoothstep(-.3, .06, point.z);
        glass.a *= .42 * vault * smoothstep(.2, .8, distance(eye, point));
    }
    gl_Position = matrix * vec4(point, 1);
}
"""

SHELL_FRAGMENT = """
centroid in vec3 point, outward;
centroid in vec4 fold, glass;
uniform vec3 eye, light, reliefCorner, reliefSize;
uniform float inside;
uniform sampler3D relief;
out vec4 colour;

void main() {
    vec3 view = normalize(eye - point), plain = normalize(outward);
#ifdef DRAFT
    vec4 carved = texture(relief, (point - reliefCorner) / reliefSize);
    vec3 folded = normalize(plain + 2. * carved.xyz);
    float height = 1. - carved.w;
#else
    vec3 folded = normalize(fold.xyz);
    float height = fold.w;
#endif
    float side = inside > .5 ? -1. : 1.;
    vec3 normal = side * normalize(folded + (folded - plain) * .8);
    float edge = 1. - clamp(dot(normal, view), 0., 1.), rim = 1. - abs(dot(plain, view));
    float edge2 = edge * edge, lit = max(dot(normal, light), 0.);
    float shine = pow(max(dot(normal, normalize(light + view)), 1e-4), 38.);
    // Dark grooves with a bright lip are what make it a brain.
    float open = smoothstep(.04, .26, height), lip = 1. - smoothstep(.1, .85, height);
    vec3 sum = glass.rgb * (open * (.028 + .075 * lit * lit + lip * lip * (.13 + .22 * lit))
                            + edge2 * (.75 + .25 * edge) * .44 * (.2 + .8 * open))
        + open * (vec3(.7, .84, 1.) * edge2 * edge2 * .26 * rim + (glass.rgb + 1.) * shine * .065)
        + vec3(.42, .62, 1.) * rim * rim * rim * .24;
    if (inside <= .5) sum *= .45 + .55 * smoothstep(0., .24, dot(folded, view));
#ifdef DRAFT
    sum *= smoothstep(1., .8, rim);  // hides the steps of the outline
#endif
    colour = vec4(sum * glass.a, 1);
}
"""

SCREEN_VERTEX = """
out vec2 place;

void main() {
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(place * 2. - 1., 0, 1);
}
"""

SKY_FRAGMENT = """
in vec2 place;
out vec4 colour;

void main() {
    vec2 away = place * 2. - vec2(1, 1.08);
    colour = vec4(vec3(.018, .024, .043) + vec3(.022, .036, .075) * exp(-1.5 * dot(away, away)), 1);
}
"""

GLASS_FRAGMENT = """
in vec2 place;
uniform sampler2D sky, shell;
uniform float strength, clearing;
out vec4 colour;

void main() {
    vec2 away = place - .5;
    float shown = strength * (1. - clearing * max(1. - 4.5 * dot(away, away), 0.));
    float dither = fract(52.9829 * fract(dot(gl_FragCoord.xy, vec2(.0671106, .0058372)))) - .5;
    vec3 behind = texture(sky, place).rgb;
    colour = vec4(behind + (1. - behind) * texture(shell, place).rgb * shown + dither / 255., 1);
}
"""

COPY_FRAGMENT = """
in vec2 place;
uniform sampler2D picture;
out vec4 colour;

void main() { colour = texture(picture, place); }
"""

LINE_VERTEX = """
layout(location = 0) in vec2 pixel;
layout(location = 1) in vec3 light;
uniform vec2 size;
out vec3 shade;

void main() {
    shade = light;
    gl_Position = vec4((pixel / size - .5) * vec2(2, -2), 0, 1);
}
"""

LINE_FRAGMENT = """
in vec3 shade;
out vec4 colour;

void main() { colour = vec4(shade, 1); }
"""

# Points cost a fraction of quads without a GPU, but some drivers limit their size: drafts only.
SPRITE_VERTEX = """
layout(location = 0) in vec4 shapeIn;
layout(location = 1) in vec4 lightIn;
uniform vec2 size;
uniform float pixelRatio;
flat out vec4 light;
flat out vec2 look;
#ifndef DRAFT
out vec2 corner;
#endif

void main() {
    light = lightIn;
    look = vec2(.8 / (shapeIn.z * pixelRatio), shapeIn.w);
    vec2 pixel = shapeIn.xy;
#ifdef DRAFT
    gl_PointSize = 2. * shapeIn.z * pixelRatio;
#else
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2. - 1.;
    pixel += corner * shapeIn.z;
#endif
    gl_Position = vec4((pixel / size - .5) * vec2(2, -2), 0, 1);
}
"""

SPRITE_FRAGMENT = """
flat in vec4 light;
flat in vec2 look;
#ifndef DRAFT
in vec2 corner;
#endif
out vec4 colour;

void main() {
#ifdef DRAFT
    vec2 corner = gl_PointCoord * 2. - 1.;
#endif
    float r2 = min(dot(corner, corner), 1.), r = sqrt(r2), pixel = look.x, style = look.y, gain = light.a;
    vec3 sum;
    if (style < -.5) {
        float fade = 1. - r2;
        sum = light.rgb * fade * fade * fade * fade;
    } else if (style > 1.5) {
        vec2 ring = style > 2.5 ? vec2(.92, .03) : vec2(.3, .025);
        sum = light.rgb * clamp(1. - (abs(r - ring.x) - ring.y) / pixel, 0., 1.);
    } else {
        float soft = pixel + .1 * style, core = 1. - smoothstep(.2 - soft, .2 + soft, r);
        float halo = exp(-4.2 * r) * (1. - r2) * (1. - .8 * style);
        float white = max(1. - 12. * r2, 0.);
        sum = light.rgb * (core * .9 + halo * (1. - core * .8) * (.35 + .75 * gain))
            + vec3(.9, .88, .85) * white * white * white * smoothstep(.55, 1., gain) * (1. - style);
    }
    colour = vec4(min(sum * gain, 1.), 1);
}
"""
