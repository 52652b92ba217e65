# cmake -DFOLDER=src/report/page -DSCRIPTS=a,b -DOUTPUT=page.c -P EmbedPage.cmake
# Puts the report's style and scripts into its HTML, and writes that as a C array.

file(READ ${FOLDER}/page.html page)
file(READ ${FOLDER}/style.css style)
set(script "")
string(REPLACE "," ";" SCRIPTS ${SCRIPTS})
foreach(name IN LISTS SCRIPTS)
  file(READ ${FOLDER}/${name}.js text)
  string(APPEND script "${text}\n")
endforeach()
string(REPLACE "@STYLE@" "${style}" page "${page}")
string(REPLACE "@SCRIPT@" "${script}" page "${page}")

string(HEX "${page}" bytes)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
file(WRITE ${OUTPUT} "const unsigned char lf_report_page[] = {\n${bytes}0};\n")
