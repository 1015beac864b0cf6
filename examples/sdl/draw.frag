#version 450

layout(location = 0) flat in uint colour;
layout(location = 0) out uint pixel;

void main() {
    pixel = colour;
}
