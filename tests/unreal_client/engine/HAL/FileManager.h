#pragma once

#include "Misc/FileHelper.h"

class IFileManager
{
public:
	static IFileManager& Get()
	{
		static IFileManager Manager;
		return Manager;
	}

	/** Gives -1 for a file that is not in the pak. */
	int64 FileSize(const TCHAR* Filename)
	{
		TArray<uint8> Bytes;
		return FFileHelper::LoadFileToArray(Bytes, Filename) ? Bytes.Num() : -1;
	}
};
