// The row structs for the DataTables that xeno-voice exports. The module needs "GameplayTags" as a dependency.
#pragma once

#include "CoreMinimal.h"
#include "Engine/CurveTable.h"
#include "Engine/DataTable.h"
#include "GameplayTagContainer.h"
#include "Sound/SoundBase.h"
#include "XenoVoiceRows.generated.h"

USTRUCT(BlueprintType)
struct FXenoVoiceTake
{
	GENERATED_BODY()

	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") TSoftObjectPtr<USoundBase> Sound;
	/** A row for each control of the rig, in seconds from the start of the sound. Import it with linear interpolation. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") TSoftObjectPtr<UCurveTable> MouthCurves;
	UPROPERTY(VisibleAnywhere, Category = "Source") FString SourceFile;
};

USTRUCT(BlueprintType)
struct FXenoVoiceLineRow : public FTableRowBase
{
	GENERATED_BODY()

	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") FGameplayTag Category;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") FName Art;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") FName Addressee;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") FGameplayTag Reply;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") TArray<FXenoVoiceTake> Takes;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") FName Expression;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") float ExpressionWeight = 1.f;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") FText Subtitle;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") FText Direction;
	/** A gain in dB. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") float Volume = 0.f;
	/** As typed, such as: zone = swamp and chapter >= 4 */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") FString Condition;
	/** None, fight or ever. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") FName Once;
	/** As typed, such as: met_dragon = true; jokes += 1 */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") FString Remember;
	/** In seconds. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") float Cooldown = 0.f;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") float Weight = 1.f;
	/** Who gives the Reply, if not the addressee: a name, a kind, or anyone. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") FName ReplyFrom;
	/** What the actor says, when that is not the Subtitle. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") FText Spoken;
	/** The Source fields keep what the engine's names cannot, so that xeno-voice import gives the same table back. */
	UPROPERTY(VisibleAnywhere, Category = "Source") FText SourceCharacter;
	UPROPERTY(VisibleAnywhere, Category = "Source") FText SourceName;
	UPROPERTY(VisibleAnywhere, Category = "Source") FText SourceTakes;
	UPROPERTY(VisibleAnywhere, Category = "Source") FText SourceOnce;
	UPROPERTY(VisibleAnywhere, Category = "Source") FText SourceCooldown;
	UPROPERTY(VisibleAnywhere, Category = "Source") FText SourceWeight;
};

USTRUCT(BlueprintType)
struct FXenoVoiceRuleRow : public FTableRowBase
{
	GENERATED_BODY()

	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") FGameplayTag Category;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") float Priority = 0.f;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") float Chance = 1.f;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") float AIChance = 1.f;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") bool ScaleWithPartySize = false;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") float SpeakerCooldown = 0.f;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") float CategoryCooldown = 0.f;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") bool Overlaps = false;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") float Volume = 0.f;
	/** Seconds for which a request waits for its turn. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") float Wait = 0.f;
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") FName Channel = TEXT("party");
	/** The row is for this art alone, and comes before its category's row. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Voice") FName Art;
	/** The fields whose values were filled in from a parent's row. */
	UPROPERTY(VisibleAnywhere, Category = "Source") FString SourceInherited;
};
