# Joins the files of the report's page into one C++ string, ReportPage.inc.
file(GLOB page_files "${CMAKE_CURRENT_LIST_DIR}/page.*")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})
file(READ "${CMAKE_CURRENT_LIST_DIR}/page.css" page_style)
file(READ "${CMAKE_CURRENT_LIST_DIR}/page.js" page_script)
file(READ "${CMAKE_CURRENT_LIST_DIR}/page.html" page)
string(CONFIGURE "${page}" page @ONLY)
configure_file("${CMAKE_CURRENT_LIST_DIR}/ReportPage.inc.in"
               page/ReportPage.inc @ONLY)
set_property(SOURCE Report/HTMLReport.cpp
             PROPERTY INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}/page")
