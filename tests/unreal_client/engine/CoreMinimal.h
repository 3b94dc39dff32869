// Test doubles of the Unreal Engine 5 types that the plugin uses, each under its real include path.
//
// What is public or protected exists in the engine with that signature, and accepts no more here than
// there. What is private is the doubles' own: the tests reach it with -fno-access-control, and the
// plugin cannot. docs/unreal.md lists the behaviour that they assume.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

using uint8 = unsigned char;
using int32 = int;
using uint32 = unsigned int;
// Not the C library's int64_t and uint64_t, which are `long` on Linux.
using int64 = long long;
using uint64 = unsigned long long;
using TCHAR = char16_t;

enum
{
	INDEX_NONE = -1
};

// With these, all of the plugin's conditional code is compiled.
#define PLATFORM_WINDOWS 1
#define WITH_EDITOR 1
#define WITH_EDITORONLY_DATA 1

#define VOXELFORGE_API
#define THIRD_PARTY_INCLUDES_START
#define THIRD_PARTY_INCLUDES_END
#define TEXT(Literal) u##Literal
#define check(Condition)                                                                                     \
	((Condition)                                                                                             \
	     ? void()                                                                                            \
	     : (std::fprintf(stderr, "%s:%d: check(%s)\n", __FILE__, __LINE__, #Condition), std::abort()))
#define verify(Condition) check(Condition)
#define PI 3.1415926535897932f
#define UE_SMALL_NUMBER 1.e-8f

template <typename T>
std::remove_reference_t<T>&& MoveTemp(T&& Value)
{
	static_assert(std::is_lvalue_reference_v<T> && !std::is_const_v<std::remove_reference_t<T>>);
	return std::move(Value);
}

struct FMemory
{
	static void* Memcpy(void* Dest, const void* Src, std::size_t Count)
	{
		return std::memcpy(Dest, Src, Count);
	}
};

#include "Containers/Containers.h"
#include "Containers/UnrealString.h"
#include "Math/UnrealMath.h"

enum class ELogVerbosity
{
	Error,
	Warning,
	Log
};

struct FLogCategory
{
private:
	std::vector<std::string> Lines;

	friend void WriteLogLine(FLogCategory& Category, ELogVerbosity, const FString& Line)
	{
		Category.Lines.emplace_back(TCHAR_TO_UTF8(*Line));
	}
};

#define DECLARE_LOG_CATEGORY_EXTERN(Name, Default, Compiled) extern FLogCategory Name
#define DEFINE_LOG_CATEGORY(Name) FLogCategory Name
#define UE_LOG(Category, Verbosity, ...)                                                                     \
	{                                                                                                        \
		WriteLogLine(Category, ELogVerbosity::Verbosity, FString::Printf(__VA_ARGS__));                      \
	}
