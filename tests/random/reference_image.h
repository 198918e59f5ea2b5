/* What a reference kernel gets for an image. It is both C and OpenCL C. */
#pragma once

struct reference_image {
    unsigned long address;
    int size[3]; /* 1 in unused dimensions */
    int channels, channel_bytes;
};
