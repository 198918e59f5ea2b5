#!/bin/sh
# Runs ffmpeg's OpenCL filters on three test frames, and prints a checksum for each, to compare with another driver's.
set -u
status=0
while read -r format filters; do
    result=$(timeout 60 ffmpeg -nostdin -v error -init_hw_device opencl=device:0.0 -filter_hw_device device \
        -f lavfi -i testsrc2=s=320x240:r=3:d=1 -vf "format=$format,hwupload,$filters,hwdownload,format=$format" \
        -f md5 -) || { result="FAILED with status $?"; status=1; }
    echo "$format ${filters##*,} $result"
done <<FILTERS
yuv420p avgblur_opencl=3
yuv420p unsharp_opencl
yuv420p sobel_opencl
yuv420p transpose_opencl
yuv420p nlmeans_opencl=r=5:p=3
nv12 avgblur_opencl=3
rgba colorkey_opencl=red:0.3
p010 setparams=color_trc=smpte2084:color_primaries=bt2020:colorspace=bt2020nc,tonemap_opencl=t=bt709:tonemap=hable:format=p010
FILTERS
exit $status
