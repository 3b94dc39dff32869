#pragma once

#include "Components/SceneComponent.h"

class UPrimitiveComponent : public USceneComponent
{
public:
	void SetCollisionProfileName(FName InCollisionProfileName) { Profile = InCollisionProfileName; }
	void SetGenerateOverlapEvents(bool bInGenerateOverlapEvents) {}
	void SetCastShadow(bool NewCastShadow) { CastShadow = NewCastShadow; }

private:
	bool HasClass(const char* ClassId) const override
	{
		return ClassId == &ClassTag<UPrimitiveComponent> || UObject::HasClass(ClassId);
	}

	FName Profile = TEXT("BlockAllDynamic");
	bool CastShadow = true;
};
