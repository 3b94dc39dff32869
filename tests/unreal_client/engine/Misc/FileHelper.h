#pragma once

#include <map>

#include "CoreMinimal.h"

struct FFileHelper
{
	/** Reads only from the pak, whose files no other code can open. */
	static bool LoadFileToArray(TArray<uint8>& Result, const TCHAR* Filename)
	{
		const auto Found = Pak.find(TCHAR_TO_UTF8(Filename));
		if (Found != Pak.end())
		{
			const std::string& Bytes = Found->second;
			Result =
			    TArray<uint8>(reinterpret_cast<const uint8*>(Bytes.data()), static_cast<int32>(Bytes.size()));
		}
		return Found != Pak.end();
	}

private:
	static inline std::map<std::string, std::string> Pak;
};
