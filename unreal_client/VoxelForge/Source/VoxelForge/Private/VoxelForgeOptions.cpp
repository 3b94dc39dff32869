#include "VoxelForgeOptions.h"

#include "HAL/FileManager.h"
#include "Misc/FileHelper.h"
#include "Misc/Paths.h"
#include "VoxelForgeWorld.h"

namespace
{
/** The library knows nothing of the engine's working directory. An empty path stays empty. */
FString FullPathFrom(const FString& Folder, const FString& Path)
{
	return Path.IsEmpty()
	           ? FString()
	           : FPaths::ConvertRelativePathToFull(FPaths::ConvertRelativePathToFull(Folder), Path);
}

/** The engine reads the world's files, since only it can see inside a pak. Any thread may call this. */
int64_t ReadThroughEngine(void* /*Context*/, const char* Utf8Path, uint8_t* Buffer, uint64_t Capacity)
{
	const FString Path = VoxelForge::FromUtf8(Utf8Path);
	const int64 Size = IFileManager::Get().FileSize(*Path);
	if (Size <= 0 || static_cast<uint64_t>(Size) > Capacity)
	{
		return Size;
	}
	TArray<uint8> Bytes;
	if (!FFileHelper::LoadFileToArray(Bytes, *Path) || Bytes.Num() != Size)
	{
		return -1;
	}
	FMemory::Memcpy(Buffer, Bytes.GetData(), Bytes.Num());
	return Size;
}

constexpr uint32 FlagIf(bool bCondition, uint32 Flag)
{
	return bCondition ? Flag : 0;
}
} // namespace

VfClient* VoxelForge::CreateClient(const AVoxelForgeWorld& Settings, const FString& Token, bool bDraws,
                                   FString& OutError)
{
	const FString WorldPath = FPaths::IsRelative(Settings.WorldFile)
	                              ? FPaths::ProjectContentDir() / *Settings.WorldFile
	                              : Settings.WorldFile;
	if (Settings.bPlayOffline && IFileManager::Get().FileSize(*WorldPath) < 0)
	{
		OutError = FString::Printf(TEXT("The world file %s is missing"), *WorldPath);
		return nullptr;
	}
	const FTCHARToUTF8 Utf8World(*WorldPath);
	const FTCHARToUTF8 Utf8Save(*FullPathFrom(FPaths::ProjectSavedDir(), Settings.SaveDirectory));
	const FTCHARToUTF8 Utf8Address(*Settings.Address);
	const FTCHARToUTF8 Utf8Token(*Token);
	const FTCHARToUTF8 Utf8CaFile(*FullPathFrom(FPaths::ProjectDir(), Settings.CaFile));
	const FTCHARToUTF8 Utf8Cache(*FullPathFrom(FPaths::ProjectSavedDir(), Settings.CacheDirectory));

	VfClientOptions Options = {};
	Options.structSize = sizeof(Options);
	Options.mode = Settings.Mode == EVoxelForgeMode::Local ? VF_MODE_LOCAL : VF_MODE_STREAMED;
	Options.meshThreads = static_cast<uint32>(Settings.MeshThreads);
	Options.atSequence = static_cast<uint64_t>(FMath::Max<int64>(Settings.AtSequence, 0));
	// A game's server, which draws nothing, decides play by its collision. That must be the
	// confirmed terrain, so it predicts no edits.
	Options.flags = FlagIf(Settings.AtSequence >= 0, VF_CLIENT_AT_SEQUENCE) |
	                FlagIf(!Settings.bPredictEdits || !bDraws, VF_CLIENT_NO_PREDICTION) |
	                FlagIf(Settings.bWatchRoutes, VF_CLIENT_WATCH_ROUTES) |
	                FlagIf(Settings.bMaterialWeights && bDraws, VF_CLIENT_MATERIAL_WEIGHTS);
	if (Settings.bPlayOffline)
	{
		Options.worldFile = Utf8World.Get();
		Options.readFile = ReadThroughEngine;
		Options.saveDirectory = Utf8Save.Get();
		Options.seed = Settings.bOverrideSeed ? Settings.Seed : 0;
		Options.flags |= FlagIf(Settings.bOverrideSeed, VF_CLIENT_SEED) |
		                 FlagIf(Settings.bReviseSave, VF_CLIENT_REVISE_SAVE);
	}
	else
	{
		Options.address = Utf8Address.Get();
		Options.token = Utf8Token.Get();
		Options.caFile = Utf8CaFile.Get();
		Options.cacheDirectory = Utf8Cache.Get();
		Options.maxCacheBytes = static_cast<uint64_t>(FMath::Max<int32>(Settings.CacheMegabytes, 1)) << 20;
		Options.flags |= FlagIf(Settings.bUseTls, VF_CLIENT_TLS) |
		                 FlagIf(Settings.bAllowCleartextToken, VF_CLIENT_ALLOW_CLEARTEXT_TOKEN);
	}

	VfClient* Client = nullptr;
	if (vfCreateClient(VF_API_VERSION, &Options, &Client) != VF_OK)
	{
		OutError = FromUtf8(vfLastError());
	}
	return Client;
}
