@echo off
rem Build the self-contained app into dist, installing what that needs first.
setlocal
call "%~dp0setup.cmd" "[dev]"
if not "%errorlevel%"=="0" exit /b 1
set "PYTHONPATH=%root%"
"%python%" -m bundle.build %*
exit /b %errorlevel%
