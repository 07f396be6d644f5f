#pragma once

// Marks what the shared libraries export; everything else in them is hidden.

#if defined(_WIN32) && defined(OCELLUS_SHARED)
#define OCELLUS_EXPORT __declspec(dllexport)
#define OCELLUS_IMPORT // no data is exported, and without dllimport an object also links statically
#elif defined(__GNUC__) && !defined(_WIN32)
#define OCELLUS_EXPORT __attribute__((visibility("default")))
#define OCELLUS_IMPORT OCELLUS_EXPORT
#else
#define OCELLUS_EXPORT
#define OCELLUS_IMPORT
#endif

#ifdef OCELLUS_BUILDING_CORE
#define OCELLUS_API OCELLUS_EXPORT
#else
#define OCELLUS_API OCELLUS_IMPORT
#endif

#ifdef OCELLUS_BUILDING_IO
#define OCELLUS_IO_API OCELLUS_EXPORT
#else
#define OCELLUS_IO_API OCELLUS_IMPORT
#endif

#ifdef OCELLUS_BUILDING_OPENCV
#define OCELLUS_OPENCV_API OCELLUS_EXPORT
#else
#define OCELLUS_OPENCV_API OCELLUS_IMPORT
#endif
