# A build step: writes the files in FOLDER to OUTPUT as the definitions of library.hpp.

function(as_literal result)
  set(text "")
  foreach(file IN LISTS ARGN)
    file(READ "${file}" content)
    string(APPEND text "${content}")
  endforeach()
  set(${result} "R\"embedded(${text})embedded\"" PARENT_SCOPE)
endfunction()

file(GLOB sources "${FOLDER}/*.java")
as_literal(members ${sources})
as_literal(forms "${FOLDER}/forms.txt")

file(WRITE "${OUTPUT}" "#include \"sut/targets/jvm/reproducer/library.hpp\"

std::string_view jmemcheck::jvm::reproducer::embedded_members() { return ${members}; }
std::string_view jmemcheck::jvm::reproducer::embedded_forms() { return ${forms}; }
")
