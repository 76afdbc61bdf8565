<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="4" failures="0" errors="0" time="2.552">
<testsuite name="pixbench gate" tests="4" failures="0" errors="0" skipped="2" time="2.552">
<testcase classname="sobel/highway/streamed_bands" name="sobel/u8/64x48/scene/threads=1">
 
 <system-out>same: sobel/highway/streamed_bands is not more than 50% slower on sobel/u8/64x48/scene/threads=1. The change in time is -4.7% to +5.3% of 1.92 µs, with 99% confidence, from 6 pairs.</system-out>
</testcase>
<testcase classname="sobel/cuda/shared_tile" name="sobel/u8/64x48/scene/threads=1">
 <skipped message="sobel/cuda/shared_tile was skipped on sobel/u8/64x48/scene/threads=1: no CUDA driver is installed."/>
 <system-out>skipped: sobel/cuda/shared_tile was skipped on sobel/u8/64x48/scene/threads=1: no CUDA driver is installed.</system-out>
</testcase>
<testcase classname="sobel/highway/streamed_bands" name="sobel/f32/64x48/scene/threads=1">
 
 <system-out>same: sobel/highway/streamed_bands is not more than 50% slower on sobel/f32/64x48/scene/threads=1. The change in time is -4.8% to +6.4% of 2.90 µs, with 99% confidence, from 6 pairs.</system-out>
</testcase>
<testcase classname="sobel/cuda/shared_tile" name="sobel/f32/64x48/scene/threads=1">
 <skipped message="sobel/cuda/shared_tile was skipped on sobel/f32/64x48/scene/threads=1: no CUDA driver is installed."/>
 <system-out>skipped: sobel/cuda/shared_tile was skipped on sobel/f32/64x48/scene/threads=1: no CUDA driver is installed.</system-out>
</testcase>
</testsuite>
</testsuites>
