@echo off
rem Use the command line of the app in dist. Arguments go to pytest.
setlocal
call "%~dp0setup.cmd" "[dev]"
if not "%errorlevel%"=="0" exit /b 1
cd /d "%root%"
set "BUILT_APP=%root%\dist\Boundary Explorer"
"%python%" -m pytest bundle\checks %*
exit /b %errorlevel%
