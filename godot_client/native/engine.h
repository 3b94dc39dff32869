// The functions of Godot's C interface that this extension calls. All are in Godot 4.4.
#pragma once

#include <gdextension_interface.h>

namespace voxelforge::godot {

/// Is set once, by the extension's entry point.
inline GDExtensionInterfaceGetProcAddress getProcAddress = nullptr;
/// The name of a function that the engine lacks, or null. It is set by the first call of `engine`.
inline const char* missingFunction = nullptr;

struct Engine {
  /// Looks up the named engine function, and converts to whichever function pointer it initialises.
  struct Find {
    const char* name;

    template <typename Function>
    operator Function*() const {  // NOLINT(google-explicit-constructor)
      const GDExtensionInterfaceFunctionPtr function = getProcAddress(name);
      if (function == nullptr) {
        missingFunction = name;
      }
      return reinterpret_cast<Function*>(function);
    }
  };

  GDExtensionInterfacePrintError printError = Find{"print_error"};

  GDExtensionInterfaceVariantNewNil newNil = Find{"variant_new_nil"};
  GDExtensionInterfaceVariantNewCopy newCopy = Find{"variant_new_copy"};
  GDExtensionInterfaceVariantConstruct construct = Find{"variant_construct"};
  GDExtensionInterfaceVariantDestroy destroy = Find{"variant_destroy"};
  GDExtensionInterfaceVariantCall call = Find{"variant_call"};
  GDExtensionInterfaceVariantGet get = Find{"variant_get"};
  GDExtensionInterfaceVariantSet set = Find{"variant_set"};
  GDExtensionInterfaceVariantGetType typeOf = Find{"variant_get_type"};
  GDExtensionInterfaceGetVariantFromTypeConstructor wrapper =
      Find{"get_variant_from_type_constructor"};
  GDExtensionInterfaceGetVariantToTypeConstructor unwrapper =
      Find{"get_variant_to_type_constructor"};
  GDExtensionVariantGetInternalPtrFunc (*contentGetter)(GDExtensionVariantType) = Find{
      "variant_get_ptr_internal_getter"};
  GDExtensionInterfaceVariantGetPtrDestructor destructor = Find{"variant_get_ptr_destructor"};

  GDExtensionInterfaceStringNewWithUtf8Chars newString = Find{"string_new_with_utf8_chars"};
  GDExtensionInterfaceStringToUtf8Chars stringToUtf8 = Find{"string_to_utf8_chars"};
  GDExtensionInterfaceStringNameNewWithUtf8Chars newName = Find{"string_name_new_with_utf8_chars"};

  GDExtensionInterfacePackedByteArrayOperatorIndex byteAt =
      Find{"packed_byte_array_operator_index"};
  GDExtensionInterfacePackedInt32ArrayOperatorIndex int32At =
      Find{"packed_int32_array_operator_index"};
  GDExtensionInterfacePackedFloat32ArrayOperatorIndex float32At =
      Find{"packed_float32_array_operator_index"};
  GDExtensionInterfacePackedFloat64ArrayOperatorIndex float64At =
      Find{"packed_float64_array_operator_index"};
  GDExtensionInterfacePackedVector2ArrayOperatorIndex vector2At =
      Find{"packed_vector2_array_operator_index"};
  GDExtensionInterfacePackedVector3ArrayOperatorIndex vector3At =
      Find{"packed_vector3_array_operator_index"};
  GDExtensionInterfacePackedColorArrayOperatorIndex colorAt =
      Find{"packed_color_array_operator_index"};

  GDExtensionInterfaceClassdbConstructObject newObject = Find{"classdb_construct_object"};
  GDExtensionInterfaceObjectSetInstance setInstance = Find{"object_set_instance"};
  GDExtensionInterfaceClassdbRegisterExtensionClass4 registerClass =
      Find{"classdb_register_extension_class4"};
  GDExtensionInterfaceClassdbRegisterExtensionClassMethod registerMethod =
      Find{"classdb_register_extension_class_method"};
  GDExtensionInterfaceClassdbUnregisterExtensionClass unregisterClass =
      Find{"classdb_unregister_extension_class"};
};

inline const Engine& engine() {
  static const Engine kEngine;
  return kEngine;
}

/// Owns a String or a StringName, each of which is one pointer.
template <GDExtensionVariantType kType>
class Text {
 public:
  explicit Text(const char* utf8) {
    (kType == GDEXTENSION_VARIANT_TYPE_STRING ? engine().newString : engine().newName)(get(), utf8);
  }
  Text(const Text&) = delete;
  Text& operator=(const Text&) = delete;
  ~Text() { engine().destructor(kType)(get()); }

  void* get() { return &handle_; }

 private:
  void* handle_ = nullptr;
};

using String = Text<GDEXTENSION_VARIANT_TYPE_STRING>;
using StringName = Text<GDEXTENSION_VARIANT_TYPE_STRING_NAME>;

}  // namespace voxelforge::godot
